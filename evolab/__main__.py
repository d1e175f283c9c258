from evolab.cli.main import main

main()

from evolab.cli.process import run

run()

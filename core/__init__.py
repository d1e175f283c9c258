"""Games, evolution and saves. Nothing here knows of a terminal."""

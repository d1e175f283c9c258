"""Everything that reads or writes the saves folder."""

"""Tasks that score vectors, one file each."""

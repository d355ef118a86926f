"""Relations between the words of a lexicon, one file each."""

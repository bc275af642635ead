"""Read trees that were made elsewhere: bracketed words, Penn Treebank and CoNLL-U."""

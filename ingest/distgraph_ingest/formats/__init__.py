"""One module for each kind of file. Each turns text or bytes into `elements.Content`, and knows no path."""

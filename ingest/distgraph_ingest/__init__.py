"""Files → documents → sentences → trees. This package knows no graph and no database."""

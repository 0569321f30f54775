"""Mail text to commands and orders."""

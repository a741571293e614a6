"""Two years of use, on a real `nashville serve`."""

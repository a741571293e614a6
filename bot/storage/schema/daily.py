"""The daily number."""

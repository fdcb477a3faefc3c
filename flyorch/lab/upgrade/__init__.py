"""The edge where what releases stored becomes what the lab knows today. No file is rewritten."""

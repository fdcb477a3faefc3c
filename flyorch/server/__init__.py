"""The loopback server behind the workstation, the observatory, playback and the overlay."""

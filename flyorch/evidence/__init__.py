"""What a run shows, in forms that can be published."""

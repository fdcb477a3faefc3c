"""A synthetic brain of the real size. Its wiring is designed, and says nothing about flies."""

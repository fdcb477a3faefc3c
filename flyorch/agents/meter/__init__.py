"""The loopback proxy that counts and caps an agent's model requests."""

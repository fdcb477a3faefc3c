from tests.server.stage import recorded, serve, served

__all__ = ["recorded", "serve", "served"]

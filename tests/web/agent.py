"""An agent in the browser: it reaches the lab only through Chromium's own WebMCP."""


class Agent:
    def __init__(self, page):
        self.page = page

    def names(self):
        return {tool["name"] for tool in self.page.webmcp.tools()}

    def call(self, name, /, **arguments):
        return self.page.webmcp.call_tool(name, arguments)

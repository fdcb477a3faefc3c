"""The least that an agent can be: it runs what the model asks for, and exits with 0 whatever happens."""

import http.client
import json
import os
import subprocess
import sys
from urllib.parse import urlsplit

server = urlsplit(os.environ["OPENAI_BASE_URL"])
headers = {"Authorization": f"Bearer {os.environ['OPENAI_API_KEY']}", "Content-Type": "application/json"}
messages = [{"role": "user", "content": sys.stdin.read()}]
while True:
    connection = http.client.HTTPConnection(server.netloc)
    body = json.dumps({"model": sys.argv[1], "messages": messages})
    connection.request("POST", f"{server.path}/chat/completions", body, headers)
    reply = connection.getresponse()
    if reply.status != 200:
        print("Something went wrong.")
        break
    messages.append(said := json.load(reply)["choices"][0]["message"])
    if not said.get("tool_calls"):
        print(said["content"])
        break
    command = json.loads(said["tool_calls"][0]["function"]["arguments"])["command"]
    output = subprocess.run(
        command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ).stdout
    print(output, flush=True)
    messages.append({"role": "tool", "content": output})

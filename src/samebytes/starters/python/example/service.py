"""Calls the OpenAI SDK through the hook, and prints a record of each call:

samebytes audit -- .venv/bin/python -m example.service
"""

import json
import os
import sys

from openai import DefaultHttpxClient, OpenAI

from llm_record import attach

if not os.environ.get("OPENAI_BASE_URL"):
    sys.exit("OPENAI_BASE_URL is not set. Run this under samebytes audit.")

client = OpenAI(
    http_client=attach(DefaultHttpxClient(), lambda record: print(json.dumps(record))),
    default_headers={"samebytes-template-version": "greeting@1"},
)

# Neither call's arguments are what gets sent, so hashing them would give the wrong fingerprint.
client.chat.completions.create(
    model="gpt-4o-mini",
    messages=[{"role": "user", "content": "Grüß dich 🦊"}],
    extra_body={"top_k": 40},  # merged into the body
)

# The SDK adds "stream": true.
with client.responses.stream(model="gpt-4o-mini", input="Count to four.") as stream:
    stream.get_final_response()

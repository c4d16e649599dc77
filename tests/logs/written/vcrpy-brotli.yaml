interactions:
- request:
    body: "{\"model\":\"gpt-4o\",\"messages\":[{\"role\":\"user\",\"content\":\"Is
      a caf\xE9 \\\"open\\\" <now>?\"}]}"
    headers:
      Connection:
      - close
      Content-Length:
      - '86'
      Content-Type:
      - application/json
      Host:
      - 127.0.0.1:42593
      User-Agent:
      - Python-urllib/3.11
    method: POST
    uri: http://127.0.0.1:42593/v1/chat/completions
  response:
    body:
      string: !!binary |
        G2sAQBwHbqzGTiNwlBOI21Jf/uGKrb8IJvlRmzx0AkQn53rl376dsjQgK7bAcficWTKqD7XByqcj
        9DqDsPbkkyd2Pnf+cGndTIJ4n0GkCiav3VUF
    headers:
      Content-Encoding:
      - br
      Date:
      - Wed, 30 Dec 2026 02:10:41 GMT
      Server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 200
      message: OK
- request:
    body: '{"model":"gpt-4o","messages":[{"role":"user","content":"And at noon?"}]}'
    headers:
      Connection:
      - close
      Content-Length:
      - '72'
      Content-Type:
      - application/json
      Host:
      - 127.0.0.1:42593
      User-Agent:
      - Python-urllib/3.11
    method: POST
    uri: http://127.0.0.1:42593/v1/chat/completions
  response:
    body:
      string: !!binary |
        G2sAQBwHbqzGTiNwlBOI21Jf/uGKrb8IJvlRmzx0AkQn53rl376dsjQgK7bAcficWTKqD7XByqcj
        9DqDsPbkkyd2Pnf+cGndTIJ4n0GkCiav3VUF
    headers:
      Content-Encoding:
      - br
      Date:
      - Wed, 30 Dec 2026 02:10:41 GMT
      Server:
      - BaseHTTP/0.6 Python/3.11.7
    status:
      code: 200
      message: OK
version: 1

import httpx2
import litellm
import openai
from wrapping import NOWHERE, TRANSPORT, answer_lines

keys = []
litellm.suppress_debug_info = True
litellm.cache = litellm.Cache()
litellm.cache.cache.get_cache = lambda key, **_: keys.append(key)
client = openai.OpenAI(**NOWHERE, http_client=httpx2.Client(transport=TRANSPORT))
options = {"client": client, "custom_llm_provider": "openai", "max_retries": 0}
answer_lines(lambda request: litellm.completion(**request, **options), keys)

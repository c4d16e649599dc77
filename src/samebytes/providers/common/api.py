"""All that samebytes knows of one API, in parts, by who reads each."""

import re
from collections.abc import Callable, Mapping, Set
from typing import Any, NamedTuple

from samebytes.providers.common.caching import CacheRules
from samebytes.providers.common.prompt import PromptRules
from samebytes.providers.common.replies import Replier
from samebytes.providers.common.responses import ResponseShape
from samebytes.providers.common.splitting import Body


class Recognition(NamedTuple):
    """How its calls, and their models, are told from others."""

    path: re.Pattern[str]
    other_paths: re.Pattern[str]  # their bodies may look like this API's, and are not
    resemblance: Callable[[Body], int]  # without a known path the highest wins, if above 0
    body_members: Set[str]  # any of these shows that an object is a request
    is_response: Callable[[Body], bool]
    model_member: str
    model_in_path: re.Pattern[str]  # its one group is the model
    retry_header: str | None = None  # in which its SDKs count the earlier attempts


class SdkHints(NamedTuple):
    """What a service's own object may have, or lack, beside the body sent. `audit` tries these."""

    usual_options: Mapping[str, Any]  # zero values by pointer, likeliest first
    added_by_sdks: Set[str] = frozenset()
    other_names: Mapping[str, tuple[str, ...]] = {}  # in wrappers
    model_argument: str | None = None  # the SDK's argument for a model that goes in the path


class Api(NamedTuple):
    recognition: Recognition
    prompt: PromptRules
    caching: CacheRules
    responses: ResponseShape
    sdk: SdkHints
    replies: Mapping[str, Replier]  # by a pattern for the end of the path

    @property
    def name(self) -> str:
        return self.prompt.name

from langchain.agents import create_agent
from langchain.agents.structured_output import ToolStrategy
from shop import QUESTION, Answer, get_order

for model in ("openai:gpt-6.1-sol", "anthropic:claude-sonnet-5-5"):
    for output in (Answer, ToolStrategy(Answer)):
        agent = create_agent(model, tools=[get_order], response_format=output)
        assert agent.invoke({"messages": [QUESTION]})["structured_response"].items
        *_, (_, last) = agent.stream({"messages": [QUESTION]}, stream_mode=["messages", "values"])
        assert last["structured_response"].items

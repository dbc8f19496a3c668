"""A planner that is a policy in code. It needs no model, and it is not the paper's agent."""

from videoseek.models.guided.policy import plan

__all__ = ["plan"]

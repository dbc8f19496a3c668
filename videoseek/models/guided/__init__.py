"""A planner that is a policy in code. It is not the paper's agent."""

from videoseek.models.guided.policy import plan, prepare

__all__ = ["plan", "prepare"]

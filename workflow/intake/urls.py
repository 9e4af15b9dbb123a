from workflow.urls import api, pages

__all__ = ["api", "pages"]

recent_claims: list[int] = []

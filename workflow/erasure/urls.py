api: list[object] = []
pages: list[object] = []

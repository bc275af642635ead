"""The memory as tools for an assistant, by the Model Context Protocol. It needs the extra `mcp`."""

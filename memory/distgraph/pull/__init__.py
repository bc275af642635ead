"""Answer from Neo4j without holding the graph."""

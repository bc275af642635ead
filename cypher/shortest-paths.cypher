// The shortest paths between two different words
WITH 'bread' AS source, 'knife' AS target, 'default' AS memory
MATCH (a:DistgraphWord {text: source, memory: memory})
MATCH (b:DistgraphWord {text: target, memory: memory}) WHERE a <> b
MATCH path = allShortestPaths((a)-[:HAS|NEAR*..12]-(b))
RETURN path LIMIT 25

// A word's neighbourhood: its commonest phrases, and what else they hold
WITH 'knife' AS word, 'default' AS memory
MATCH (w:DistgraphWord {text: word, memory: memory})-[edge:HAS|NEAR]-(near)
WITH w, edge, near ORDER BY edge.count DESC, near.text LIMIT 25
OPTIONAL MATCH sister = (near)-[:HAS]->(other) WHERE other <> w
RETURN w, edge, near, sister

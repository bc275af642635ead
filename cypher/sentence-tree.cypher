// A sentence's tree: the first sentence found that holds this text
WITH 'with a knife' AS wanted, 'default' AS memory
MATCH (s:DistgraphSentence {memory: memory}) WHERE s.text CONTAINS wanted
WITH s LIMIT 1
MATCH tree = (s)-[:ROOT]->()-[:HAS*0..]->(:DistgraphWord)
RETURN tree

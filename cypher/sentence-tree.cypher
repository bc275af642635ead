// A sentence's tree: the first sentence found that holds this text
WITH 'with a knife' AS wanted, 'default' AS memory
MATCH (part:DistgraphPart {memory: memory})
WITH wanted, part, part.texts AS texts
UNWIND [i IN range(0, size(texts) - 1) WHERE texts[i] CONTAINS wanted] AS i
WITH texts[i] AS sentence, part.roots[i] AS key LIMIT 1
OPTIONAL MATCH (phrase:DistgraphPhrase {key: key})
OPTIONAL MATCH (word:DistgraphWord {key: key})
WITH sentence, coalesce(phrase, word) AS root
MATCH tree = (root)-[:HAS*0..]->(:DistgraphWord)
RETURN sentence, tree

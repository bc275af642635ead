// A word's commonest phrases, up to three levels above it
WITH 'knife' AS word, 'default' AS memory
MATCH (:DistgraphWord {text: word, memory: memory})<-[:HAS*1..3]-(phrase)
WITH DISTINCT phrase
RETURN phrase.text AS phrase, phrase.count AS count
ORDER BY count DESC, size(phrase), phrase LIMIT 25

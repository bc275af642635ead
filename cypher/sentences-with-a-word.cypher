// Which sentences hold this word, in any of its forms
WITH 'knife' AS word, 'default' AS memory
MATCH (:DistgraphWord {text: word, memory: memory})<-[:HAS*0..]-()<-[:ROOT]-(s)<-[:CONTAINS]-(d)
WITH DISTINCT d, s LIMIT 100
RETURN d.id AS document, d.title AS title, s.heading AS heading, s.position AS position, s.text AS sentence
ORDER BY document, position

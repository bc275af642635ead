// The memories on this server
MATCH (m:DistgraphMemory) WHERE m.unfinished IS NULL
OPTIONAL MATCH (d:DistgraphDocument {memory: m.memory}) WHERE d.key > 0
RETURN m.memory AS memory, m.settings AS settings, count(d) AS documents, sum(d.sentences) AS sentences
ORDER BY memory

// The memories on this server
MATCH (m:DistgraphMemory)
OPTIONAL MATCH (d:DistgraphDocument {memory: m.memory})
RETURN m.memory AS memory, m.settings AS settings, count(d) AS documents, sum(d.sentences) AS sentences
ORDER BY memory

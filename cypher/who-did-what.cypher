// Who did this to whom. In a passive, the subject counts as the object, and what follows "by" as the subject.
// Of "ham and cheese" it gives the first, and it passes over relative clauses and denials.
WITH 'slice' AS verb, 'default' AS memory
MATCH (:DistgraphWord {text: verb, memory: memory}) (()<-[:HAS]-(spine WHERE spine.head = verb))+ (clause)
// The clause is the phrase that takes the second of the two roles.
WHERE EXISTS { (clause)-[edge:HAS]->() WHERE edge.subject > 0 OR edge.object > 0 }
  AND none(phrase IN spine WHERE EXISTS { (phrase)-[edge:HAS]->() WHERE edge.negation > 0 })
UNWIND spine AS takes_subject
MATCH (takes_subject)-[s:HAS]->(subject) WHERE s.subject > 0
UNWIND spine AS takes_object
MATCH (takes_object)-[o:HAS]->(object) WHERE o.object > 0
  AND takes_subject <> takes_object AND clause IN [takes_subject, takes_object]
OPTIONAL MATCH (subject {head: 'by'})-[c:HAS]->(agent) WHERE c.complement > 0
WITH verb, coalesce(agent, subject) AS who, object AS whom, CASE WHEN clause = takes_subject THEN s.subject ELSE o.object END AS times
RETURN coalesce(who.head, who.text) AS who, verb, coalesce(whom.head, whom.text) AS whom, sum(times) AS count
ORDER BY count DESC, who, whom LIMIT 25

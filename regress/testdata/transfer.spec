# For PostgreSQL's isolationtester. Rows 1 and 2 are on different segments.

setup
{
  CREATE TABLE accounts (id int PRIMARY KEY, balance int);
  INSERT INTO accounts VALUES (1, 100), (2, 100);
}
teardown { DROP TABLE accounts; }

session payer
setup { BEGIN; }
step debit { UPDATE accounts SET balance = balance - 10 WHERE id = 1; }
step credit { UPDATE accounts SET balance = balance + 10 WHERE id = 2; }
step commit { COMMIT; }

session bank
step double { UPDATE accounts SET balance = balance * 2; }
step double_again { BEGIN ISOLATION LEVEL REPEATABLE READ; UPDATE accounts SET balance = balance * 2 WHERE id = 2; }
step finish { COMMIT; }

session auditor
step lock { BEGIN; LOCK accounts IN SHARE MODE; }
step audit { SELECT * FROM accounts ORDER BY id; }
step unlock { COMMIT; }

permutation debit credit double audit commit audit
permutation debit credit double_again commit finish audit
permutation debit lock double credit commit audit unlock audit

CREATE ROLE ann;
CREATE ROLE bob IN ROLE ann;
CREATE ROLE gone;
1: SET ROLE ann;
1: BEGIN;
1: PREPARE TRANSACTION 'one';
1: BEGIN;
1: PREPARE TRANSACTION 'two';
1: SET ROLE gone;
1: BEGIN;
1: PREPARE TRANSACTION 'three';
1q:
DROP ROLE gone;
ALTER ROLE ann RENAME TO anne;
!kill qd
!start

-- Only the owner or a superuser may give the verdict. A member of the owner may not.
2: SET ROLE bob;
2: SELECT gid, owner, database FROM pg_prepared_xacts ORDER BY gid;
2: COMMIT PREPARED 'one';
2: ROLLBACK PREPARED 'three';
2: SET ROLE anne;
2: COMMIT PREPARED 'one';
2: RESET ROLE;
2: ROLLBACK PREPARED 'two';
2: COMMIT PREPARED 'three';
!settle

-- Only a superuser may guess.
0U: SET ROLE anne;
0U: SELECT gp_heuristic_commit('1');
0U: SELECT gp_heuristic_rollback('1');
0U: SELECT gp_heuristic_forget('1');
2: DROP ROLE anne, bob;

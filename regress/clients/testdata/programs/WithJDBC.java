import java.io.StringReader;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.sql.*;
import java.time.*;
import java.util.*;
import org.postgresql.PGConnection;

/** JDBC, which names a statement and turns to binary values from its fifth run. */
public class WithJDBC {
    static Connection conn;

    public static void main(String[] args) throws Exception {
        var env = System.getenv();
        var url = "jdbc:postgresql://%s:%s/%s".formatted(env.get("PGHOST"), env.get("PGPORT"), env.get("PGDATABASE"));
        conn = DriverManager.getConnection(url, env.get("PGUSER"), env.get("PGPASSWORD"));
        run("""
            CREATE TABLE item (id serial PRIMARY KEY, name varchar(20) NOT NULL DEFAULT 'none', price numeric(8,2), ratio float8,
                ok bool, day date, at timestamptz, local timestamp(3), data bytea, token uuid, sizes int[]);
            CREATE INDEX item_name ON item (name, price DESC);
            CREATE VIEW cheap AS SELECT id, name FROM item WHERE price < 2;
            COMMENT ON TABLE item IS 'things';
            COMMENT ON COLUMN item.name IS 'as printed'""");
        values();
        batches();
        transactions();
        metadata();
    }

    static void run(String sql) throws SQLException {
        try (var s = conn.createStatement()) {
            s.execute(sql);
        }
    }

    static void show(ResultSet rows) throws SQLException {
        while (rows.next()) {
            var row = new ArrayList<String>();
            for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                var value = rows.getObject(i);
                row.add(value instanceof byte[] bytes ? Arrays.toString(bytes) : String.valueOf(value));
            }
            System.out.println(row);
        }
    }

    static void show(String sql) throws SQLException {
        show(conn.createStatement().executeQuery(sql));
    }

    static void values() throws SQLException {
        var insert = conn.prepareStatement("INSERT INTO item VALUES (DEFAULT, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", new String[] {"id"});
        var select = conn.prepareStatement("SELECT * FROM item WHERE id = ?");
        for (int i = 1; i <= 8; i++) {
            Object[] row = {
                "é" + i, BigDecimal.valueOf(i * 75, 2), i / 3.0, i % 2 == 0 ? true : null, LocalDate.of(2024, 2, 20 + i),
                OffsetDateTime.of(2024, 1, 1, i, 0, 0, 0, ZoneOffset.ofHours(2)), Timestamp.valueOf("2024-01-01 01:02:03.5"),
                new byte[] {0, (byte) -i}, new UUID(1, i), conn.createArrayOf("int4", new Integer[] {i, null}),
            };
            for (int c = 0; c < row.length; c++) {
                insert.setObject(c + 1, row[c]);
            }
            insert.executeUpdate();
            show(insert.getGeneratedKeys());
            select.setLong(1, i);
            show(select.executeQuery());
        }
        var params = insert.getParameterMetaData();
        for (int i = 1; i <= params.getParameterCount(); i++) {
            System.out.println(params.getParameterTypeName(i));
        }
        var m = select.getMetaData();
        for (int i = 1; i <= m.getColumnCount(); i++) {
            System.out.println(List.of(m.getColumnLabel(i), m.getColumnTypeName(i), m.getPrecision(i), m.getScale(i),
                m.getTableName(i), m.isNullable(i), m.isAutoIncrement(i)));
        }
        // The driver prepares the statement again when it is told that its result has changed.
        run("ALTER TABLE item DROP COLUMN sizes");
        show(select.executeQuery());
    }

    static void batches() throws Exception {
        var insert = conn.prepareStatement("INSERT INTO item (id, name) VALUES (?, ?)");
        for (int last : new int[] {1, 2000}) {
            for (int id = 100; id <= 150; id++) {
                insert.setInt(1, id == 150 ? last : id);
                insert.setString(2, "n" + id);
                insert.addBatch();
            }
            try {
                System.out.println(Arrays.stream(insert.executeBatch()).sum());
            } catch (BatchUpdateException e) {
                System.out.println(e.getSQLState());
            }
            show("SELECT count(*) FROM item");
        }
        var copy = conn.unwrap(PGConnection.class).getCopyAPI();
        var out = new StringWriter();
        System.out.println(copy.copyIn("COPY item (id, name) FROM STDIN (FORMAT csv)", new StringReader("3000,a\n3001,\"b,c\"\n")));
        System.out.println(copy.copyOut("COPY (SELECT id, name FROM item WHERE id >= 2000 ORDER BY 1) TO STDOUT", out) + " " + out);
    }

    static void transactions() throws SQLException {
        conn.setAutoCommit(false);
        conn.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
        var paged = conn.createStatement();
        paged.setFetchSize(10);
        var rows = paged.executeQuery("SELECT id FROM item ORDER BY id");
        var before = conn.setSavepoint();
        int count = 0;
        for (; rows.next(); count++) {
            run("DELETE FROM item WHERE id > " + rows.getInt(1));
        }
        conn.rollback(before);
        conn.commit();
        System.out.println(count + " " + conn.getTransactionIsolation() + " " + conn.isValid(5) + " " + conn.getSchema());

        var edited = conn.createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_UPDATABLE).executeQuery("SELECT id, name FROM item WHERE id = 1");
        edited.next();
        edited.updateString("name", "edited");
        edited.updateRow();
        conn.setAutoCommit(true);
        show("SELECT * FROM cheap ORDER BY id");

        var slow = conn.createStatement();
        slow.setQueryTimeout(1);
        try {
            slow.execute("SELECT pg_sleep(60)");
        } catch (SQLException e) {
            System.out.println(e.getSQLState());
        }
    }

    static void metadata() throws SQLException {
        var m = conn.getMetaData();
        System.out.println(List.of(m.getDatabaseProductName(), m.getDatabaseMajorVersion(), m.getUserName(), m.getMaxColumnNameLength(),
            m.getMaxColumnsInIndex(), m.getDefaultTransactionIsolation(), m.isReadOnly(), m.getSQLKeywords().contains("ilike")));
        show(m.getCatalogs());
        show(m.getSchemas());
        show(m.getTables(null, "public", "%", null));
        show(m.getColumns(null, "public", "%", "%"));
        show(m.getPrimaryKeys(null, "public", "item"));
        show(m.getBestRowIdentifier(null, "public", "item", DatabaseMetaData.bestRowSession, false));
        show(m.getImportedKeys(null, "public", "item"));
        show(m.getExportedKeys(null, "public", "item"));
        show(m.getTablePrivileges(null, "public", "item"));
        show(m.getColumnPrivileges(null, "public", "item", "name"));
        show(m.getFunctions(null, "public", "%"));
        show(m.getProcedures(null, "public", "%"));
        show(m.getUDTs(null, "public", "%", null));
        // The other columns of these two depend on how rows are stored, and on which types there are.
        for (var rows = m.getIndexInfo(null, "public", "item", false, false); rows.next(); ) {
            System.out.println(List.of(rows.getString("INDEX_NAME"), rows.getBoolean("NON_UNIQUE"), rows.getString("COLUMN_NAME"), rows.getString("ASC_OR_DESC")));
        }
        var types = new HashMap<String, Integer>();
        for (var rows = m.getTypeInfo(); rows.next(); ) {
            types.put(rows.getString("TYPE_NAME"), rows.getInt("DATA_TYPE"));
        }
        for (var name : List.of("int4", "serial", "numeric", "text", "_text", "timestamptz", "jsonb")) {
            System.out.println(name + " " + types.get(name));
        }
    }
}

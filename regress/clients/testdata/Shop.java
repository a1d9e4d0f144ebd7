import bitronix.tm.BitronixTransactionManager;
import bitronix.tm.TransactionManagerServices;
import bitronix.tm.resource.jdbc.PoolingDataSource;
import java.sql.*;
import java.util.*;
import java.util.concurrent.Semaphore;
import javax.transaction.Status;

/**
 * An order in Drupe and a balance in a bank's database, under Bitronix. The arguments are a
 * directory for the manager's log, and the bank's JDBC URL. Each line of input gets a line of output.
 */
public class Shop {
    static final Map<String, Integer> STOPS =
        Map.of("undecided", Status.STATUS_PREPARED, "decided", Status.STATUS_COMMITTING);
    static final Semaphore resumed = new Semaphore(0);
    static PoolingDataSource orders, bank;
    static BitronixTransactionManager manager;

    public static void main(String[] args) throws Exception {
        TransactionManagerServices.getConfiguration().setServerId("shop").setDisableJmx(true)
            .setLogPart1Filename(args[0] + "/1.tlog").setLogPart2Filename(args[0] + "/2.tlog");
        Map<String, String> env = System.getenv();
        String drupe = "jdbc:postgresql://%s:%s/%s?user=%s&password=%s".formatted(
            env.get("PGHOST"), env.get("PGPORT"), env.get("PGDATABASE"), env.get("PGUSER"), env.get("PGPASSWORD"));
        orders = pool("orders", drupe);
        bank = pool("bank", args[1]);
        manager = TransactionManagerServices.getTransactionManager(); // which recovers

        for (Scanner input = new Scanner(System.in); input.hasNextLine(); ) {
            String[] words = input.nextLine().split(" ");
            switch (words[0]) {
                case "create" -> {
                    execute(orders, "CREATE TABLE orders (id int, line int, PRIMARY KEY (id, line))");
                    execute(bank, "CREATE TABLE accounts (id int PRIMARY KEY, balance int)");
                    execute(bank, "INSERT INTO accounts VALUES (1, 100), (2, 100), (3, 100), (4, 100), (5, 100)");
                    System.out.println("created");
                }
                case "order" -> new Thread(() -> order(words[1], words.length > 2 ? STOPS.get(words[2]) : -1)).start();
                case "resume" -> resumed.release();
                case "show" -> System.out.printf("orders %s with %d prepared, paid %s with %d prepared%n",
                    column(orders, "SELECT id FROM orders GROUP BY id HAVING count(*) = 12 ORDER BY id"), prepared(orders),
                    column(bank, "SELECT id FROM accounts WHERE balance = 70 ORDER BY id"), prepared(bank));
                default -> throw new IllegalArgumentException(words[0]);
            }
        }
        System.exit(0);
    }

    /** Places an order of twelve lines, and pauses once the manager has logged a status. */
    static void order(String id, int stop) {
        try {
            manager.begin();
            manager.getCurrentTransaction().addTransactionStatusChangeListener((from, to) -> {
                if (to == stop) {
                    System.out.println("paused");
                    resumed.acquireUninterruptibly();
                }
            });
            execute(orders, "INSERT INTO orders SELECT " + id + ", generate_series(1, 12)");
            execute(bank, "UPDATE accounts SET balance = balance - 30 WHERE id = " + id);
            manager.commit();
            System.out.println("committed");
        } catch (Exception e) {
            e.printStackTrace();
            System.out.println("failed");
        }
    }

    static PoolingDataSource pool(String name, String url) {
        PoolingDataSource pool = new PoolingDataSource();
        pool.setUniqueName(name);
        pool.setClassName(url.startsWith("jdbc:mariadb") ? "org.mariadb.jdbc.MariaDbDataSource" : "org.postgresql.xa.PGXADataSource");
        pool.getDriverProperties().setProperty("url", url);
        pool.setMaxPoolSize(5);
        pool.setAllowLocalTransactions(true);
        pool.init();
        return pool;
    }

    static int prepared(PoolingDataSource source) throws SQLException {
        return column(source, source.getClassName().contains("mariadb") ? "XA RECOVER" : "SELECT gid FROM pg_prepared_xacts").size();
    }

    static void execute(PoolingDataSource source, String sql) throws SQLException {
        try (Connection c = source.getConnection(); Statement s = c.createStatement()) {
            s.execute(sql);
        }
    }

    static List<String> column(PoolingDataSource source, String sql) throws SQLException {
        try (Connection c = source.getConnection(); Statement s = c.createStatement(); ResultSet rows = s.executeQuery(sql)) {
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getString(1));
            }
            return values;
        }
    }
}

"""SQLAlchemy: it creates a schema, uses it through the ORM, and reads it back by reflection."""
import datetime as dt
import decimal

import sqlalchemy as sa
from sqlalchemy import orm
from sqlalchemy.dialects import postgresql as pg

engine = sa.create_engine("postgresql+psycopg2://", future=True, pool_pre_ping=True)
Base = orm.declarative_base()


class Customer(Base):
    __tablename__ = "customer"
    __table_args__ = (sa.UniqueConstraint("id", "name", name="one_name"), {"comment": "who buys"})
    id = sa.Column(sa.Integer, primary_key=True)
    name = sa.Column(sa.String(40), nullable=False, index=True, comment="as printed")
    tier = sa.Column(sa.Enum("free", "paid", name="tier"), server_default="free")
    tags = sa.Column(pg.ARRAY(sa.Text))
    profile = sa.Column(pg.JSONB)
    purchases = orm.relationship("Purchase", primaryjoin="Customer.id == foreign(Purchase.customer_id)", order_by="Purchase.id")


class Purchase(Base):
    __tablename__ = "purchase"
    __table_args__ = (sa.CheckConstraint("total >= 0", name="not_negative"), sa.Index("recent", "customer_id", sa.desc("at")), {"schema": "shop"})
    id = sa.Column(sa.BigInteger, sa.Identity(start=100), primary_key=True)
    customer_id = sa.Column(sa.Integer, nullable=False)
    total = sa.Column(sa.Numeric(10, 2))
    paid = sa.Column(sa.Boolean, server_default=sa.false())
    at = sa.Column(sa.DateTime(timezone=True), server_default=sa.func.now())


with engine.begin() as conn:
    conn.execute(sa.schema.CreateSchema("shop"))
Base.metadata.create_all(engine)
Base.metadata.create_all(engine)

with orm.Session(engine) as session:
    for i in range(6):
        purchases = [Purchase(total=decimal.Decimal(j) / 2, at=dt.datetime(2024, 1, 1 + j)) for j in range(i)]
        session.add(Customer(name=f"c{i}", tags=["x", str(i)], profile={"age": 20 + i}, purchases=purchases))
        session.flush()
    session.commit()
    for load in [orm.joinedload, orm.selectinload, orm.subqueryload]:
        found = session.query(Customer).options(load(Customer.purchases)).filter(Customer.purchases.any(Purchase.total > 1)).order_by(Customer.id).limit(2)
        print([(c.name, c.tier, c.tags, [p.total for p in c.purchases]) for c in found])
    print(session.query(Customer.name).filter(Customer.profile["age"].as_integer() > 23, Customer.tags.contains(["x"])).order_by(Customer.name).all())
    upsert = pg.insert(Customer).values(id=1, name="first")
    print(session.execute(upsert.on_conflict_do_update(index_elements=["id"], set_={"name": upsert.excluded.name}).returning(Customer.name)).all())
    with session.begin_nested():
        session.get(Customer, 2, with_for_update=True).tier = "paid"
    session.commit()

with engine.begin() as conn:
    conn.execute(sa.text("CREATE VIEW paying AS SELECT id, name FROM customer WHERE tier = 'paid'"))
    streamed = conn.execute(sa.select(Purchase.id).order_by(Purchase.id), execution_options={"stream_results": True})
    print([len(part) for part in streamed.partitions(4)])

inspector = sa.inspect(engine)
print(inspector.default_schema_name, inspector.get_schema_names(), inspector.get_view_names(), inspector.get_sequence_names())
print(inspector.get_enums(), inspector.has_table("customer"), inspector.has_table("purchase"))
print([(c["name"], c["type"]) for c in inspector.get_columns("paying")], "customer" in inspector.get_view_definition("paying"))
for schema in [None, "shop"]:
    for table in inspector.get_table_names(schema):
        print(table)
        for column in inspector.get_columns(table, schema):
            print(" ", column)
        for part in "pk_constraint foreign_keys indexes unique_constraints check_constraints table_comment".split():
            print(" ", part, getattr(inspector, "get_" + part)(table, schema))

reflected = sa.MetaData()
reflected.reflect(engine, views=True)
with engine.begin() as conn:
    for name, table in sorted(reflected.tables.items()):
        print(sa.schema.CreateTable(table).compile(engine), conn.execute(table.select().order_by(table.c.id)).all())
    conn.execute(sa.text("DROP VIEW paying"))
Base.metadata.drop_all(engine)
print(sa.inspect(engine).get_table_names(), sa.inspect(engine).get_enums())

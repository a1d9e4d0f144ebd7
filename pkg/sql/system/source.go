package system

import (
	"fmt"
	"iter"
	"slices"

	"drupe/pkg/catalog"
	"drupe/pkg/heap"
	"drupe/pkg/table"
	"drupe/pkg/types"
	"drupe/pkg/vector"
)

// Session is what the relations show besides the catalog.
type Session interface {
	// Listing returns the objects as the running statement sees them.
	Listing() *catalog.Listing
	Settings() []Setting
	Cursors(add func(Cursor))
	PreparedStatements(add func(p Prepared, params []types.Type))
	ClusterSize() int // in segments
	// EstimatedRows returns -1 if the table has not been surveyed.
	EstimatedRows(*table.Descriptor) float64
	// StoredBytes adds up storages on all nodes.
	StoredBytes([]heap.StorageID) (int64, error)
}

// Setting is a row of pg_settings.
type Setting struct {
	Name, Setting, ShortDesc, Context, VarType, Source, BootVal, ResetVal string
	Unit, MinVal, MaxVal                                                  *string
	EnumVals                                                              []string
}

// Source is the catalog as one session sees it: an expr.Catalog.
type Source struct {
	Session Session
	Names   catalog.Reader
	Style   types.Style
	// ShowsDistribution puts each table's among its reloptions.
	ShowsDistribution bool

	listing *catalog.Listing // while it gives rows
	err     error            // the first that has been met in doing so
}

// lifetime says for how long the rows of a relation hold.
type lifetime uint8

const (
	perListing lifetime = iota
	perPath             // they also depend on who asks, and on the settings
	perRead
)

type derivation struct {
	fill filler
	lifetime
}

var derivations = map[string]derivation{
	"pg_database":      {rowsOf((*Source).databases), perListing},
	"pg_namespace":     {rowsOf((*Source).namespaces), perListing},
	"pg_class":         {rowsOf((*Source).classes), perListing},
	"pg_attribute":     {rowsOf((*Source).attributes), perListing},
	"pg_attrdef":       {rowsOf((*Source).defaults), perListing},
	"pg_index":         {rowsOf((*Source).indexes), perListing},
	"pg_constraint":    {rowsOf((*Source).constraints), perListing},
	"pg_sequence":      {rowsOf((*Source).sequences), perListing},
	"pg_rewrite":       {rowsOf((*Source).rules), perListing},
	"pg_depend":        {rowsOf((*Source).dependencies), perListing},
	"pg_description":   {rowsOf((*Source).descriptions), perListing},
	"pg_shdescription": {rowsOf((*Source).sharedDescriptions), perListing},
	"pg_init_privs":    {rowsOf((*Source).initialPrivileges), perListing},
	"pg_type":          {rowsOf((*Source).types), perListing},
	"pg_enum":          {rowsOf((*Source).enums), perListing},
	"pg_proc":          {rowsOf((*Source).procedures), perListing},
	"pg_aggregate":     {rowsOf((*Source).aggregates), perListing},
	"pg_operator":      {rowsOf((*Source).operators), perListing},
	"pg_cast":          {rowsOf((*Source).casts), perListing},
	"pg_opclass":       {rowsOf((*Source).operatorClasses), perListing},
	"pg_am":            {rowsOf((*Source).accessMethods), perListing},
	"pg_collation":     {rowsOf((*Source).collations), perListing},
	"pg_language":      {rowsOf((*Source).languages), perListing},
	"pg_tablespace":    {rowsOf((*Source).tablespaces), perListing},

	"pg_tables":              {rowsOf((*Source).tableSummaries), perListing},
	"pg_views":               {rowsOf((*Source).viewSummaries), perPath},
	"pg_indexes":             {rowsOf((*Source).indexSummaries), perPath},
	"pg_sequences":           {rowsOf((*Source).sequenceSummaries), perRead},
	"gp_distribution_policy": {rowsOf((*Source).policies), perListing},
	"pg_settings":            {rowsOf((*Source).settings), perRead},
	"pg_cursors":             {rowsOf((*Source).cursors), perRead},
	"pg_prepared_statements": {rowsOf((*Source).preparedStatements), perRead},

	"pg_authid":          {rowsOf((*Source).authIDs), perListing},
	"pg_roles":           {rowsOf((*Source).roles), perListing},
	"pg_shadow":          {rowsOf((*Source).shadows), perListing},
	"pg_user":            {rowsOf((*Source).users), perListing},
	"pg_group":           {rowsOf((*Source).groups), perListing},
	"pg_auth_members":    {rowsOf((*Source).members), perListing},
	"pg_db_role_setting": {rowsOf((*Source).roleSettings), perListing},
	"pg_default_acl":     {rowsOf((*Source).defaultACLs), perListing},
	"enabled_roles":      {rowsOf((*Source).enabledRoles), perPath},
	"applicable_roles":   {rowsOf((*Source).applicableRoles), perPath},
	"table_privileges":   {rowsOf((*Source).tablePrivileges), perPath},
	"role_table_grants":  {rowsOf((*Source).roleTableGrants), perPath},

	"schemata":                {rowsOf((*Source).standardSchemas), perPath},
	"tables":                  {rowsOf((*Source).standardTables), perPath},
	"columns":                 {rowsOf((*Source).standardColumns), perPath},
	"views":                   {rowsOf((*Source).standardViews), perPath},
	"view_table_usage":        {rowsOf((*Source).viewTables), perPath},
	"sequences":               {rowsOf((*Source).standardSequences), perPath},
	"table_constraints":       {rowsOf((*Source).standardConstraints), perPath},
	"check_constraints":       {rowsOf((*Source).standardChecks), perPath},
	"key_column_usage":        {rowsOf((*Source).keyColumns), perPath},
	"constraint_column_usage": {rowsOf((*Source).constraintColumns), perPath},
	"referential_constraints": {rowsOf((*Source).referentialConstraints), perPath},
	"constraint_table_usage":  {rowsOf((*Source).constraintTables), perPath},
}

// rowsKey is where a listing keeps the latest rows of a relation.
type rowsKey struct {
	relation          string
	database          types.OID
	showsDistribution bool
}

type keptRows struct {
	*vector.Batch
	path string // for which they hold
}

// Rows implements expr.Catalog. Nobody may change them.
func (s *Source) Rows(name string) (*vector.Batch, error) {
	d, derived := derivations[name]
	if !derived {
		return nil, nil
	}
	s.listing, s.err = s.Session.Listing(), nil
	key, path := rowsKey{name, s.Names.Path.Database, s.ShowsDistribution}, ""
	if d.lifetime == perPath {
		path = fmt.Sprintf("%#v %s %d", s.Names.Path, s.Style.Zone, s.Style.ExtraFloatDigits)
	}
	found, _ := s.listing.Derived.Load(key)
	kept, _ := found.(keptRows)
	if kept.Batch == nil || kept.path != path || d.lifetime == perRead {
		rows, err := d.fill(s, relationNamed(name))
		if err != nil {
			return nil, err
		}
		kept = keptRows{rows, path}
		s.listing.Derived.Store(key, kept)
	}
	if name == "pg_class" {
		return s.withEstimates(kept.Batch), nil
	}
	return kept.Batch, nil
}

// text notes the error of a definition, and returns that as a value.
func (s *Source) text(definition string, err error) *string {
	if s.err == nil {
		s.err = err
	}
	return orNull(definition)
}

// objects yields those of some kinds that are in the session's database.
func (s *Source) objects(kinds ...catalog.Kind) iter.Seq[*catalog.Object] {
	return func(yield func(*catalog.Object) bool) {
		for _, o := range s.listing.Objects {
			if slices.Contains(kinds, o.Kind) && s.isLocal(o) && !yield(o) {
				return
			}
		}
	}
}

func (s *Source) isLocal(o *catalog.Object) bool {
	if o.Kind != catalog.Schema && o.Parent != 0 {
		o = s.schemaOf(o)
	}
	return o.Parent == 0 || o.Parent == s.Names.Path.Database
}

func (s *Source) schemaOf(o *catalog.Object) *catalog.Object { return s.listing.Get(o.Parent) }

func (s *Source) settings(add func(Setting)) {
	for _, setting := range s.Session.Settings() {
		add(setting)
	}
}

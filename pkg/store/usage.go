package store

// Usage is what a store takes of its machine.
type Usage struct {
	Bytes                    uint64 // on disk
	CompactionDebtBytes      uint64
	CacheBytes               int64
	CacheHits, CacheMisses   int64
	ReadAmplification        int // the sorted runs that a read may have to consult
	DiskBytes, DiskFreeBytes uint64
}

// Usage measures the store. The error is about the last two fields alone.
func (s *Store) Usage() (Usage, error) {
	m := s.db.Metrics()
	disk, err := s.fs.GetDiskUsage(s.dir)
	return Usage{
		Bytes: m.DiskSpaceUsage(), CompactionDebtBytes: m.Compact.EstimatedDebt, ReadAmplification: m.ReadAmp(),
		CacheBytes: m.BlockCache.Size, CacheHits: m.BlockCache.Hits, CacheMisses: m.BlockCache.Misses,
		DiskBytes: disk.TotalBytes, DiskFreeBytes: disk.AvailBytes,
	}, err
}

# The disks that plans can name. An agent's config adds more under `disks`, in the same form.
# The vendors state latency only as a bound or a range, so each latency here is that bound, or the low end of
# that range. `pgtrial disk measure` gives the figures of a real volume.

# Amazon EBS gp3 at its baseline: 3,000 IOPS, 125 MiB/s and "single-digit millisecond" latency.
# https://docs.aws.amazon.com/ebs/latest/userguide/general-purpose.html
gp3: {latency: 1ms, iops: 3000, throughput: 125MB}

# Amazon EBS io2 Block Express averages under 500 microseconds. Its IOPS are bought, and bring 256 KiB/s each, up to
# 4,000 MiB/s. This one has the 3,000 of gp3; write {like: io2, iops: 20000, throughput: 1000MB} for a larger one.
# https://docs.aws.amazon.com/ebs/latest/userguide/provisioned-iops.html
io2: {latency: 500us, iops: 3000, throughput: 750MB}

# Azure Premium SSD v2 at its baseline: 3,000 IOPS, 125 million bytes a second and sub-millisecond latency.
# https://learn.microsoft.com/azure/virtual-machines/disks-types
premium-ssd-v2: {latency: 1ms, iops: 3000, throughput: 122070kB}

# Google Hyperdisk Balanced at its baseline: 3,000 IOPS, 140 MiB/s and sub-millisecond latency.
# https://cloud.google.com/compute/docs/disks/hd-types/hyperdisk-balanced
hyperdisk-balanced: {latency: 1ms, iops: 3000, throughput: 140MB}

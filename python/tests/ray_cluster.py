"""A Ray cluster of two nodes on loopback, for as long as standard input is open.

It prints its address. Each line of input kills the second node.
"""

import sys

import ray
from ray.cluster_utils import Cluster

# Even with the dashboard and usage statistics off, this server would ask cloud
# providers' metadata services where it runs.
ray._private.node.Node.start_api_server = lambda *args, **kwargs: None

cluster = Cluster()
options = {
    "node_ip_address": "127.0.0.1",
    "include_dashboard": False,
    "include_log_monitor": False,
    "no_monitor": True,
    "object_store_memory": 100 << 20,
}
# So that the dead node is missed within seconds.
health = {"health_check_period_ms": 1000, "health_check_failure_threshold": 3}
cluster.add_node(**options, _system_config=health)
# The GPU is only a name, for the scheduler.
second = cluster.add_node(**options, num_gpus=1)
print(cluster.address, flush=True)
for _ in sys.stdin:
    cluster.remove_node(second, allow_graceful=False)
    print("killed", flush=True)
cluster.shutdown()

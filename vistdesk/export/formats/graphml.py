"""The graph as GraphML. Its nodes and edges say whether they are on the path."""

from itertools import pairwise

import networkx as nx

from vistdesk.export.document import printable
from vistdesk.export.job import Job
from vistdesk.export.output import Output


def write(job: Job, output: Output) -> None:
    story = job.story
    index = {moment.photo.id: i for i, moment in enumerate(story.moments)}
    network: nx.DiGraph[str] = nx.DiGraph(title=printable(story.title.text), weights=story.weights)
    for c, graph in enumerate(chapter.graph for chapter in story.chapters):
        for node in graph.nodes:
            text, on_path = printable(node.text), node.id in graph.path
            facts = {"kind": node.kind, "state": node.state, "photo": index[node.photo], "chapter": c}
            network.add_node(node.id, text=text, label=text, on_path=on_path, **facts)
        taken = set(pairwise(graph.path))
        for edge in graph.edges:
            network.add_edge(edge.source, edge.target, weight=edge.weight, on_path=(edge.source, edge.target) in taken)
    writer = nx.GraphMLWriter(network, named_key_ids=True)
    # Nodes and edges both have an `on_path`, and no two keys may share an ID.
    for key in writer.xml.iterfind("key[@for='edge'][@id='on_path']"):
        key.set("id", "edge_on_path")
    for data in writer.xml.iterfind("graph/edge/data[@key='on_path']"):
        data.set("key", "edge_on_path")
    writer.dump(output.open(job.target))

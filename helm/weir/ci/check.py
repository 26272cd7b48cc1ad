"""check.py values FILE: holds values against the schema.
check.py rendered WEIR: reads the rendered chart, and runs WEIR check on its config with a pod's variables.
check.py upgraded FILE: reads the chart as rendered with another config and catalog than FILE was, and looks at an old pod."""

import json
import os
import pathlib
import re
import subprocess
import sys
import tempfile

import jsonschema
import yaml

CHART = pathlib.Path(__file__).parent.parent
SECRETS = {"token": "a-token-from-a-secret", "jaas": 'Module required username="weir" password="secret";'}


def merged(defaults, chosen):
    if not (isinstance(defaults, dict) and isinstance(chosen, dict)):
        return chosen
    return defaults | {name: merged(defaults.get(name), value) for name, value in chosen.items()}


def values(file):
    schema = jsonschema.Draft7Validator(json.loads((CHART / "values.schema.json").read_text()))
    defaults = yaml.safe_load((CHART / "values.yaml").read_text())
    good = merged(defaults, yaml.safe_load(pathlib.Path(file).read_text()))
    schema.validate(good)
    for bad in ({"config": ""}, {"replica": 2}, {"image": {"tag": "latest"}}, {"secretEnv": {"A": "plain"}},
                {"plugins": {"a": {"image": "no-path"}}}, {"plugins": {"iam": {"volume": {"emptyDir": {}}}}}):
        assert not schema.is_valid(merged(good, bad)), bad


def value_of(variable):
    source = variable.get("valueFrom", {})
    if "secretKeyRef" in source:
        return SECRETS[source["secretKeyRef"]["key"]]
    return "test-weir-0" if "fieldRef" in source else variable["value"]


def objects_in(text):
    return {(one["kind"], one["metadata"]["name"]): one for one in yaml.safe_load_all(text) if one}


def config_folder(pod, objects):
    """The files that a pod of this template finds in /etc/weir, while the cluster holds these objects."""
    volume = next(one for one in pod["spec"]["volumes"] if one["name"] == "config")
    files = {}
    for source in volume["projected"]["sources"] if "projected" in volume else [volume]:
        if "configMap" in source:
            files |= objects["ConfigMap", source["configMap"]["name"]]["data"]
        for item in source.get("downwardAPI", {}).get("items", []):
            annotation = re.fullmatch(r"metadata\.annotations\['(.+)']", item["fieldRef"]["fieldPath"])[1]
            files[item["path"]] = pod["metadata"]["annotations"][annotation]
    return files


def upgraded(file):
    before, after = objects_in(pathlib.Path(file).read_text()), objects_in(sys.stdin)
    old, new = (objects["StatefulSet", "test-weir"]["spec"]["template"] for objects in (before, after))
    assert config_folder(new, after)["weir.yaml"] != config_folder(old, before)["weir.yaml"]
    assert config_folder(old, after)["weir.yaml"] == config_folder(old, before)["weir.yaml"], "an old pod gets the new config"
    assert config_folder(old, after)["sensors.csv"] != config_folder(old, before)["sensors.csv"], "a file is not reloaded"


def rendered(weir):
    objects = objects_in(sys.stdin)
    pods = objects["StatefulSet", "test-weir"]["spec"]
    pod = pods["template"]
    container = pod["spec"]["containers"][0]
    files = config_folder(pod, objects)
    headless = objects["Service", pods["serviceName"]]
    assert f"advertise: ${{POD_NAME}}.{pods['serviceName']}." in files["weir.yaml"]
    assert headless["spec"]["selector"].items() <= pod["metadata"]["labels"].items()
    monitored = objects["ServiceMonitor", "test-weir"]["spec"]["selector"]["matchLabels"]
    assert monitored.items() <= headless["metadata"]["labels"].items()
    volumes = [one["name"] for one in pod["spec"]["volumes"]]
    volumes += [one["metadata"]["name"] for one in pods["volumeClaimTemplates"]]
    assert sorted(volumes) == sorted(mount["name"] for mount in container["volumeMounts"])
    mounts = {mount["mountPath"]: mount["name"] for mount in container["volumeMounts"]}
    (copier,) = pod["spec"]["initContainers"]
    (target,) = copier["volumeMounts"]
    assert copier["command"][-2:] == ["/jars", target["mountPath"] + "/"]
    assert mounts["/opt/weir/plugins/iam"] == target["name"]
    assert {"name": mounts["/opt/weir/plugins/vault"], "persistentVolumeClaim": {"claimName": "vault-provider"}} in pod["spec"]["volumes"]
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            pathlib.Path(folder, name).write_text(text)
        variables = {variable["name"]: value_of(variable) for variable in container["env"]}
        subprocess.run([weir, "check", f"{folder}/weir.yaml"], env=os.environ | variables, check=True)


{"values": values, "rendered": rendered, "upgraded": upgraded}[sys.argv[1]](sys.argv[2])

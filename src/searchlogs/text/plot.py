"""Gatta et al.'s Figure 1, beside its shuffled control."""

import io

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from searchlogs.text.chronology import Obsolescence


def obsolescence_plot(result: Obsolescence, image_format: str = "svg") -> bytes:
    figure = Figure(figsize=(10, 4.2), layout="constrained")
    left, right = figure.subplots(1, 2, sharey=True)
    for axes, title, curves in (
        (left, "In time order", result.in_order),
        (right, "Shuffled", result.shuffled),
    ):
        for number, (method, trials) in enumerate(curves.items()):
            coverage = np.mean([trial.coverage for trial in trials])
            # Accuracy among answered rows would lift a method that abstains above the rest.
            accuracies = [trial.forced_accuracy for trial in trials]
            label = method if coverage == 1 else f"{method} (made to answer)"
            style = {"color": colormaps["tab10"](number % 10), "marker": "os"[number // 10]}
            axes.plot(range(2, len(trials) + 2), accuracies, label=label, markersize=3, **style)
        axes.set(title=title, xlabel="Test block (trained on block 1)")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.grid(alpha=0.3)
    left.set_ylabel("Accuracy")
    left.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(*left.get_legend_handles_labels(), loc="outside right center", frameon=False)
    image = io.BytesIO()
    figure.savefig(image, format=image_format, dpi=100)
    return image.getvalue()

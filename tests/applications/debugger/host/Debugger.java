import com.sun.jdi.*;
import com.sun.jdi.event.*;
import java.nio.file.*;
import java.util.Map;

/** Starts Counter from the first folder, and hot-swaps it with that of each other folder. */
public class Debugger {
    public static void main(String[] folders) throws Exception {
        var connector = Bootstrap.virtualMachineManager().defaultConnector();
        var settings = connector.defaultArguments();
        settings.get("options").setValue("-cp \"" + folders[0] + "\"");
        settings.get("main").setValue("Counter");
        VirtualMachine vm = connector.launch(settings);
        var entries = vm.eventRequestManager().createMethodEntryRequest();
        entries.addClassFilter("Counter");
        entries.enable();
        for (boolean swapped = false; !swapped; ) {
            EventSet events = vm.eventQueue().remove();
            if (events.iterator().next() instanceof MethodEntryEvent entry
                    && entry.method().name().equals("pause")) {
                for (int index = 1; index < folders.length; index++) {
                    byte[] bytes = Files.readAllBytes(Path.of(folders[index], "Counter.class"));
                    try {
                        vm.redefineClasses(Map.of(entry.method().declaringType(), bytes));
                    } catch (UnsupportedOperationException refused) {
                        System.out.println("refused");
                    }
                }
                entries.disable();
                swapped = true;
            }
            events.resume();
        }
        vm.process().getInputStream().transferTo(System.out);
    }
}
